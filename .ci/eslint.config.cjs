// Finds what is too new for the browsers in `browserslist`. Biome does all other linting.
const { api } = require("@mdn/browser-compat-data");
const browserslist = require("browserslist");
const compat = require("eslint-plugin-compat");

const oldest = browserslist().map((each) => each.replace("ios_saf", "safari_ios").split(" "));

/** Whether one of the oldest browsers lacks this entry of MDN's tables. */
const isTooNew = ({ __compat: { support } }) =>
  oldest.some(([browser, version]) =>
    [support[browser]].flat().every(({ version_added: added }) => {
      return !added || Number(added.replace("≤", "")) > Number(version) || added === "preview";
    }),
  );

// The plugin overlooks static members, such as AbortSignal.timeout.
const staticMembers = Object.entries(api).flatMap(([object, members]) =>
  Object.keys(members)
    .filter((name) => name.endsWith("_static") && isTooNew(members[name]))
    .map((name) => ({ object, property: name.replace("_static", ""), message: "It is too new." })),
);

module.exports = [
  compat.configs["flat/recommended"],
  {
    languageOptions: { ecmaVersion: 2022 },
    settings: { lintAllEsApis: true, polyfills: ["Ink"] }, // it takes our `ink` for that interface
    rules: {
      "no-restricted-properties": ["error", ...staticMembers],
      "no-restricted-syntax": ["error", "StaticBlock"], // the part of 2022 that Safari 15 lacks
    },
  },
];

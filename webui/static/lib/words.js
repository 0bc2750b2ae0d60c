// The scripts' few sentences, in the page's language.

/** @type {Record<string, string>} */
const words = JSON.parse(document.getElementById("words")?.textContent ?? "{}");

/** @param {string} sentence */
export const say = (sentence) => words[sentence] || sentence;

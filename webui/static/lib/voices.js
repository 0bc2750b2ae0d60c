// Choose the voice that speaks.

// Apple lists these first. Safari tells them by their address, and other browsers only by name.
const ODD_ADDRESS = /^com\.apple\.(eloquence|speech\.synthesis\.voice\.(?!alex))/i;
const ODD_NAMES = new Set([
  ..."Eddy,Flo,Grandma,Grandpa,Jacques,Reed,Rocko,Sandy,Shelley".split(","),
  ..."Albert,Bad News,Bahh,Bells,Boing,Bubbles,Cellos,Fred,Good News,Jester,Junior".split(","),
  ..."Kathy,Organ,Ralph,Superstar,Trinoids,Whisper,Wobble,Zarvox".split(","),
]);

/** @param {SpeechSynthesisVoice} voice */
const isOdd = ({ voiceURI, name }) =>
  ODD_ADDRESS.test(voiceURI) || ODD_NAMES.has(name.replace(/ \(.*/, ""));

/** @param {string} tag such as "en-GB", or on Android "en_GB" */
function partsOf(tag) {
  const [language, region] = tag.split(/[-_]/);
  return { language, region };
}

/**
 * The best voice for a language: a plain one, then the system's own, then one of the user's region.
 * Only a voice on this machine will do, since it works offline and sends nothing away.
 * @param {string} language
 * @returns {SpeechSynthesisVoice | undefined}
 */
export function voiceFor(language) {
  const usual = new Intl.Locale(language).maximize().region;
  const regions = [...navigator.languages.map((tag) => partsOf(tag).region), usual].filter(Boolean);
  /** @param {SpeechSynthesisVoice} voice */
  const distance = (voice) => {
    const place = regions.indexOf(partsOf(voice.lang).region);
    return place < 0 ? regions.length : place;
  };
  return speechSynthesis
    .getVoices()
    .filter((voice) => voice.localService && partsOf(voice.lang).language === language)
    .sort(
      (a, b) =>
        Number(isOdd(a)) - Number(isOdd(b)) ||
        Number(b.default) - Number(a.default) ||
        distance(a) - distance(b),
    )[0];
}

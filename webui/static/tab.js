// What this tab holds for itself. It is described in webui/tab.py, and sent with each request.

const [IN_THE_TAB, ON_THE_DEVICE] = ["rummyscan:tab", "rummyscan:device"];

/** @type {Record<string, any>} */
export let tab = {
  ...JSON.parse(sessionStorage.getItem(IN_THE_TAB) ?? "{}"),
  ...JSON.parse(localStorage.getItem(ON_THE_DEVICE) ?? "{}"),
  // A reload closes a dialog, and turns a laptop's rack face down.
  ...{ dialog: null, face_up: "", has_webcam: true },
};

/** @param {Record<string, any>} next */
export function keepTab(next) {
  tab = next;
  sessionStorage.setItem(IN_THE_TAB, JSON.stringify(tab));
  localStorage.setItem(ON_THE_DEVICE, JSON.stringify({ muted: tab.muted, aims: tab.aims }));
}

// Keep this device's screen on.

/**
 * Hold a wake lock until `stopped`, or for as long as the page is open.
 * The browser drops it whenever the page is hidden, and Safari may grant it only on a tap.
 * @param {AbortSignal} [stopped]
 * @returns {Promise<boolean>} whether the browser refused it for now
 */
export function stayAwake(stopped) {
  /** @type {WakeLockSentinel | undefined} */
  let held;
  const hold = async () => {
    if (!("wakeLock" in navigator) || stopped?.aborted || (held && !held.released)) return false;
    // eslint-disable-next-line compat/compat -- looked for above
    const lock = await navigator.wakeLock.request("screen").catch(() => undefined);
    held = lock;
    if (stopped?.aborted) lock?.release();
    else stopped?.addEventListener("abort", () => lock?.release());
    return !lock && !document.hidden;
  };
  for (const event of ["visibilitychange", "click"])
    document.addEventListener(event, hold, { capture: true, signal: stopped });
  return hold();
}

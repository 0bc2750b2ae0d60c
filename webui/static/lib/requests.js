// Ask the server.
import { say } from "./words.js";

/** The server's refusal, in words for the player. A status of 0 is no answer at all. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * A refusal that comes with a screen is an answer like any other.
 * @param {string} address
 * @param {Blob} body
 * @param {number} patience milliseconds after which to give up
 * @param {AbortSignal} [unwanted] with which the caller may give up sooner
 * @returns {Promise<any>}
 */
export async function post(address, body, patience, unwanted) {
  const attempt = new AbortController();
  const timer = setTimeout(() => attempt.abort(), patience);
  unwanted?.addEventListener("abort", () => attempt.abort());
  let response, answer;
  try {
    response = await fetch(address, { method: "POST", body, signal: attempt.signal });
    answer = await response.json();
  } catch {
    throw new Refusal(
      say("rummyscan is not answering; check that it is still running on the laptop."),
      0,
    );
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok && !answer.html) throw new Refusal(answer.error, response.status);
  return answer;
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

// crypto.randomUUID is missing on plain HTTP, which is what phones use.
export const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

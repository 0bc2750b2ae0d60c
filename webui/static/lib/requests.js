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
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body] sent as JSON, unless it is a file
 * @param {object} options
 * @param {Record<string, string | number>} [options.query]
 * @param {number} [options.patience] milliseconds after which to give up
 * @param {AbortController} [options.attempt] with which the caller may give up sooner
 * @returns {Promise<any>}
 */
export async function ask(
  method,
  path,
  body,
  { query = {}, patience, attempt = new AbortController() } = {},
) {
  const raw = body === undefined || body instanceof Blob;
  const search = new URLSearchParams(
    Object.entries(query).map(([name, value]) => [name, `${value}`]),
  );
  const timer = patience && setTimeout(() => attempt.abort(), patience);
  let response, answer;
  try {
    response = await fetch(`${path}?${search}`, {
      method,
      body: raw ? body : JSON.stringify(body),
      headers: raw ? {} : { "Content-Type": "application/json" },
      signal: attempt.signal,
    });
    answer = await response.json();
  } catch {
    throw new Refusal(
      say("rummyscan is not answering; check that it is still running on the laptop."),
      0,
    );
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

// crypto.randomUUID is missing on plain HTTP, which is what phones use.
export const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Every request to the server. */

const TIMEOUT_MS = 20_000;

export class ServerError extends Error {
  /**
   * @param {number} status 0 if no usable answer came.
   * @param {string} message
   * @param {any} [detail]
   */
  constructor(status, message, detail) {
    super(message);
    this.status = status;
    this.detail = detail;
  }
}

/**
 * @param {unknown} error
 * @param {number[]} statuses
 * @returns {error is ServerError}
 */
export function hasStatus(error, ...statuses) {
  return error instanceof ServerError && statuses.includes(error.status);
}

/**
 * @param {{origin: string, token?: string}} server
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function request({ origin, token }, method, path, body) {
  const response = await fetch(`${origin}/api/v1${path}`, {
    method,
    headers: {
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(body && { "Content-Type": "application/json" }),
    },
    body: body && JSON.stringify(body, storable),
    cache: "no-store",
    credentials: "omit",
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new ServerError(0, `Cannot reach ${origin}.`);
  });
  if (response.status === 204) return null;
  const answer = await response.json().catch(() => undefined);
  if (!response.ok) {
    const message = answer?.message ?? `The server answered ${response.status}.`;
    throw new ServerError(response.status, message, answer?.detail);
  }
  // A captive portal's page must not pass for an acknowledgement.
  if (answer === undefined) throw new ServerError(0, `${origin} did not answer as Tagtrace.`);
  return answer;
}

/**
 * Pages may hold NUL and lone surrogates, which the server's database cannot.
 *
 * @param {string} _key
 * @param {unknown} value
 */
function storable(_key, value) {
  return typeof value === "string" ? value.toWellFormed().replaceAll("\0", "") : value;
}

import { gettext } from "../i18n";
import type { Objection } from "./protocol";

/** The hub said no, and asking again will not change that. */
export class Refusal extends Error {
  constructor(readonly objection: Objection) {
    super(objection.detail);
  }

  get code(): string | undefined {
    return this.objection.code;
  }

  get isLeaseOver(): boolean {
    return this.code === "already_submitted" || this.code === "lease_lost";
  }
}

/** No answer came, so the request may or may not have taken effect. */
export class Unreachable extends Error {}

/** Like a dropped network, this passes, and the same request can then be made again. */
export class SignedOut extends Unreachable {}

const TIMEOUT_MS = 30_000;
/** Time for a body to go up a very bad line, in bytes a millisecond. */
const SLOWEST_UPLOAD = 2;

/** Read each time, because signing in again changes it. */
export const csrfToken = () => /(?:^|; )csrftoken=(\w+)/.exec(document.cookie)?.[1] ?? "";

export async function post<T>(url: string, content: object): Promise<T> {
  const body = JSON.stringify(content);
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT_MS + body.length / SLOWEST_UPLOAD);
  try {
    const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
    const response = await fetch(url, { method: "POST", headers, body, signal: abort.signal });
    if (response.status >= 500 || response.status === 429) {
      throw new Unreachable(gettext("The hub ran into an error. Nothing is lost."));
    }
    // Whatever is not JSON comes from something on the way, such as a hotel's sign-in page.
    const reply = (response.status === 204 ? {} : await response.json()) as T & Objection;
    if (response.status === 401 || reply.code === "permission_denied") {
      throw new SignedOut(gettext("You have been signed out. Nothing is lost: sign in again."));
    }
    if (!response.ok) throw new Refusal(reply);
    return reply;
  } catch (error) {
    if (error instanceof Refusal || error instanceof Unreachable) throw error;
    throw new Unreachable(gettext("The hub cannot be reached. Nothing is lost."));
  } finally {
    clearTimeout(timer);
  }
}

/** Gives back a failure of the hub or the network, and throws any other. */
export function hubFailure(error: unknown): Refusal | Unreachable {
  if (error instanceof Refusal || error instanceof Unreachable) return error;
  throw error;
}

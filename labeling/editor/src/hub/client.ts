import { strings } from "../strings";
import type { Assignment, EditorConfig, Lease, Receipt, Suggestion, TraceRequest } from "./protocol";

/** The hub said no, and asking again will not change that. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly code?: string,
    /** Which of the submitted labels is at fault. */
    readonly index?: number,
  ) {
    super(message);
  }

  get isLeaseOver(): boolean {
    return this.code === "already_submitted" || this.code === "lease_lost";
  }
}

/** No answer came, so the request may or may not have taken effect. */
export class Unreachable extends Error {}

const RETRY_PAUSES_MS = [300, 1200];
const TIMEOUT_MS = 30_000;

export class HubClient {
  constructor(private readonly config: EditorConfig) {}

  claim(task: number | null): Promise<Assignment> {
    return this.post(this.config.claimUrl, { purpose: this.config.purpose, task: task ?? undefined });
  }

  renew(lease: Lease): Promise<{ suggestions: Suggestion[] }> {
    return this.post(`${lease.url}renew/`, {});
  }

  trace(lease: Lease, request: TraceRequest): Promise<{ outlines: Suggestion[] }> {
    return this.post(`${lease.url}trace/`, request);
  }

  release(lease: Lease): Promise<void> {
    return this.post(`${lease.url}release/`, {});
  }

  /** Hands in a mapper's submission or a reviewer's verdict. */
  handIn(lease: Lease, body: object): Promise<Receipt> {
    return this.post(lease.url + (this.config.purpose === "map" ? "submit/" : "review/"), body);
  }

  /** Every call is safe to repeat, so a dropped connection is simply tried again. */
  private async post<T>(url: string, body: object): Promise<T> {
    for (const pause of RETRY_PAUSES_MS) {
      try {
        return await this.postOnce<T>(url, body);
      } catch (error) {
        if (error instanceof Refusal) throw error;
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
    return this.postOnce(url, body);
  }

  private async postOnce<T>(url: string, body: object): Promise<T> {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
    try {
      const response = await fetch(url, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-CSRFToken": this.config.csrfToken },
        body: JSON.stringify(body),
        signal: abort.signal,
      });
      if (response.status >= 500) throw new Unreachable(strings.hubFailed);
      if (!response.ok) throw await refusalFrom(response);
      return (response.status === 204 ? undefined : await response.json()) as T;
    } catch (error) {
      throw error instanceof Refusal || error instanceof Unreachable
        ? error
        : new Unreachable(strings.offline);
    } finally {
      clearTimeout(timer);
    }
  }
}

async function refusalFrom(response: Response): Promise<Refusal> {
  const body = (await response.json().catch(() => ({}))) as {
    detail?: string;
    code?: string;
    index?: number;
  };
  return new Refusal(body.detail ?? strings.refused(response.status), body.code, body.index);
}

import { Upload, type HttpResponse } from "tus-js-client";

import { csrfToken, Refusal, SignedOut, Unreachable } from "../hub/requests";
import { gettext } from "../i18n";
import type { Known } from "./choosing";

const CHUNK_BYTES = 32 * 2 ** 20;
/** A connection that dies in silence gives no error for many minutes. */
const STALLED_MS = 45_000;
const RETRY_MS = 2000;
const REFUSALS = [400, 413];

export interface Watcher {
  begun(key: string): void;
  advanced(bytes: number): void;
  interrupted(reason: string): void;
}

/** The hub's resumable uploads. */
export class Sender {
  constructor(private readonly endpoint: string) {}

  /** Goes on until all has arrived or it is aborted, however long the hub is away. Throws a Refusal. */
  async send(file: File, facts: Known, watcher: Watcher, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        return await this.attempt(file, facts, watcher, signal);
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        await requireReadable(file);
        watcher.interrupted(error.message);
        await new Promise((wake) => setTimeout(wake, RETRY_MS));
      }
    }
  }

  /** How many bytes the hub has, or null if it no longer has the upload. */
  async arrived(key: string): Promise<number | null> {
    const response = await this.ask("HEAD", key);
    if (response.status === 404) return null;
    if (!response.ok) throw new Unreachable();
    return Number(response.headers.get("Upload-Offset"));
  }

  /** If the hub does not hear of it, the upload expires. */
  discard(key: string): void {
    this.ask("DELETE", key).catch(() => {});
  }

  private ask(method: string, key: string): Promise<Response> {
    const headers = { "Tus-Resumable": "1.0.0", "X-CSRFToken": csrfToken() };
    return fetch(`${this.endpoint}${key}/`, { method, headers });
  }

  private attempt(file: File, facts: Known, watcher: Watcher, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      let failure: Error = new Unreachable(
        gettext("The hub cannot be reached. The upload will go on by itself."),
      );
      let timer = 0;
      const end = (isDone: boolean) => {
        clearTimeout(timer);
        void upload.abort();
        if (isDone) resolve();
        else reject(failure);
      };
      const watch = () => {
        clearTimeout(timer);
        timer = setTimeout(() => end(false), STALLED_MS);
      };
      const upload = new Upload(file, {
        endpoint: this.endpoint,
        uploadUrl: facts.key && `${this.endpoint}${facts.key}/`,
        metadata: { filename: facts.name },
        chunkSize: CHUNK_BYTES,
        retryDelays: null,
        storeFingerprintForResuming: false,
        onBeforeRequest: (request) => request.setHeader("X-CSRFToken", csrfToken()),
        // The client would begin again from nothing after any answer but a yes, even a proxy's 502.
        onAfterResponse: (_, response) => {
          if (response.getStatus() < 300 || response.getStatus() === 404) return;
          failure = failureIn(response) ?? failure;
          throw failure;
        },
        onUploadUrlAvailable: () => watcher.begun(upload.url!.split("/").at(-2)!),
        onProgress: (bytes) => {
          watch();
          watcher.advanced(bytes);
        },
        onSuccess: () => end(true),
        onError: () => end(false),
      });
      signal.addEventListener("abort", () => end(true));
      watch();
      upload.start();
    });
  }
}

function failureIn(response: HttpResponse): Error | undefined {
  const status = response.getStatus();
  if (status === 401 || status === 403) {
    return new SignedOut(
      gettext("You have been signed out. Sign in on another tab, and the upload goes on."),
    );
  }
  if (!REFUSALS.includes(status)) return;
  // Whatever is not JSON comes from a proxy on the way.
  if (response.getHeader("Content-Type")?.includes("json") && response.getBody()) {
    return new Refusal(JSON.parse(response.getBody()) as Refusal["objection"]);
  }
  return new Refusal({ detail: gettext("The upload was refused, with the status %(status)s.", { status }) });
}

/** To the browser, a drive that was pulled out looks like a dropped connection. */
async function requireReadable(file: File): Promise<void> {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Refusal({ detail: gettext("The file has changed, or its drive is gone. Choose it again.") });
  }
}

import type { Assignment, EditorConfig, Lease, Renewal, Suggestion, TraceRequest } from "./protocol";
import { post } from "./requests";

/** The requests whose answers are waited for. Anything that is handed in goes by the outbox. */
export class HubClient {
  constructor(private readonly config: EditorConfig) {}

  claim(task: number | null): Promise<Assignment> {
    return post(this.config.claimUrl, { purpose: this.config.purpose, task });
  }

  claimAhead(): Promise<Assignment> {
    return post(this.config.claimUrl, { purpose: this.config.purpose, ahead: true });
  }

  start(lease: Lease): Promise<Assignment> {
    return post(`${lease.url}start/`, {});
  }

  renew({ lease, suggestions }: Assignment): Promise<Renewal> {
    return post(`${lease.url}renew/`, { has_suggestions: suggestions.length > 0 });
  }

  trace(lease: Lease, request: TraceRequest): Promise<{ outlines: Suggestion[] }> {
    return post(`${lease.url}trace/`, request);
  }
}

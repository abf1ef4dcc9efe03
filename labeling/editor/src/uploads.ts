/** File fields that send their files ahead of the form, so that nothing need be sent twice. */

import { button, element, setText } from "./dom";
import { csrfToken, Refusal } from "./hub/requests";
import { gettext, ngettext } from "./i18n";
import { isSame, known, wantedIn, type Known } from "./uploading/choosing";
import { Row } from "./uploading/row";
import { Sender } from "./uploading/sending";

interface Config {
  readonly endpoint: string;
  /** Those of a form that came back with errors. */
  readonly held: Known[];
  readonly suffixes: string[];
  readonly mostFiles: number;
}

export class ResumableFiles extends HTMLElement {
  private readonly config = JSON.parse(this.dataset.config!) as Config;
  private readonly sender = new Sender(this.config.endpoint);
  private readonly input = this.querySelector<HTMLInputElement>("[type=file]")!;
  private readonly keys = this.querySelector<HTMLInputElement>("[type=hidden]")!;
  private readonly shelf = `uploads ${location.pathname} ${this.input.name}`;
  private readonly list = element("ul", "rows");
  private readonly status = element("p", "small");
  private rows: Row[] = [];
  private isSending = false;
  /** Sends the form, if that was asked for while files were on their way. */
  private submit?: () => void;

  connectedCallback(): void {
    this.status.setAttribute("role", "status");
    this.append(this.list, this.status);
    this.input.addEventListener("change", () => this.take(this.input, (files) => files));
    this.input.form?.addEventListener("submit", (event) => this.holdBack(event));
    if (this.input.multiple) this.offerFolders();
    this.restore();
    // They may have been chosen before this script had loaded.
    if (this.input.files?.length) this.take(this.input, (files) => files);
  }

  clear(): void {
    for (const row of this.rows) this.discard(row);
    this.changed();
  }

  private offerFolders(): void {
    const picker = Object.assign(element("input", ""), { type: "file", webkitdirectory: true, hidden: true });
    picker.addEventListener("change", () => this.take(picker, (all) => wantedIn(all, this.config.suffixes)));
    this.input.after(
      button("button", () => picker.click(), gettext("Choose a folder")),
      picker,
    );
  }

  private restore(): void {
    const saved = JSON.parse(localStorage.getItem(this.shelf) ?? "[]") as Known[];
    const byKey = new Map([...this.config.held, ...saved].map((facts) => [facts.key!, facts]));
    const held = new Set(this.config.held.map((facts) => facts.key));
    for (const [key, facts] of byKey) {
      const row = this.add(facts);
      const settle = (arrived: number | null) => {
        if (row.file) return;
        row.arrived = arrived ?? 0;
        if (arrived === null) this.drop(row);
        else if (arrived === facts.size) row.show("done");
        else row.show("paused", gettext("Choose this file again, and its upload goes on from here."));
        this.changed();
      };
      if (held.has(key)) settle(facts.size);
      else this.sender.arrived(key).then(settle, () => settle(0));
    }
  }

  private add(facts: Known): Row {
    const row = new Row(facts, {
      remove: (unwanted) => {
        this.submit = undefined;
        this.discard(unwanted);
        this.changed();
        this.input.focus();
      },
      retry: (refused) => {
        refused.show("waiting");
        void this.sendAll();
      },
    });
    row.show("waiting");
    this.rows.push(row);
    this.list.append(row.element);
    return row;
  }

  private drop(row: Row): void {
    this.rows = this.rows.filter((each) => each !== row);
    row.element.remove();
  }

  private discard(row: Row): void {
    row.removal.abort();
    if (row.facts.key) this.sender.discard(row.facts.key);
    this.drop(row);
  }

  private take(picker: HTMLInputElement, choose: (files: File[]) => File[]): void {
    const files = choose([...picker.files!]);
    // Otherwise the form would send them too.
    picker.value = "";
    const most = this.config.mostFiles;
    if (!files.length) return setText(this.status, gettext("There is no file there that can be used."));
    if (files.length > most) {
      return setText(this.status, gettext("That is more than %(most)s files. Put them in a zip.", { most }));
    }
    for (const file of files) {
      const facts = known(file);
      const begun = this.rows.find((row) => isSame(row.facts, facts));
      if (!this.input.multiple) this.rows.filter((row) => row !== begun).forEach((row) => this.discard(row));
      const row = begun ?? this.add(facts);
      if (row.state === "done" || row.state === "sending") continue;
      row.file = file;
      row.show("waiting");
    }
    void this.sendAll();
  }

  /** One at a time, so that the room's network has some left for the mappers. */
  private async sendAll(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    for (let row; (row = this.rows.find((each) => each.state === "waiting" && each.file));) {
      await this.send(row);
    }
    this.isSending = false;
    this.changed();
  }

  private async send(row: Row): Promise<void> {
    const watcher = {
      begun: (key: string) => {
        row.facts.key = key;
        this.changed();
      },
      advanced: (bytes: number) => {
        row.arrived = bytes;
        row.show("sending");
      },
      interrupted: (reason: string) => row.show("sending", reason),
    };
    row.show("sending");
    this.changed();
    try {
      await this.sender.send(row.file!, row.facts, watcher, row.removal.signal);
      row.show("done");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      row.show("refused", error.message);
    }
  }

  private holdBack(event: SubmitEvent): void {
    // Signing in again during a long upload changes the token.
    this.input.form!.querySelector<HTMLInputElement>("[name=csrfmiddlewaretoken]")!.value = csrfToken();
    const unfinished = this.rows.find((row) => row.state !== "done");
    if (!unfinished) return;
    event.preventDefault();
    this.submit = () => this.input.form!.requestSubmit(event.submitter);
    unfinished.element.scrollIntoView({ block: "nearest" });
    this.changed();
  }

  private changed(): void {
    const begun = this.rows.flatMap(({ facts }) => (facts.key ? [facts] : []));
    if (begun.length) localStorage.setItem(this.shelf, JSON.stringify(begun));
    else localStorage.removeItem(this.shelf);

    const done = this.rows.filter((row) => row.state === "done");
    const keys = done.map((row) => row.facts.key).join(" ");
    if (keys !== this.keys.value) {
      this.keys.value = keys;
      this.keys.dispatchEvent(new Event("change", { bubbles: true }));
    }
    setText(this.status, this.summary(done.length));
    const submit = this.submit;
    if (!submit || done.length < this.rows.length) return;
    this.submit = undefined;
    // A form cannot be sent from within its own submit event.
    setTimeout(submit);
  }

  private summary(done: number): string {
    const count = this.rows.length;
    if (this.submit && done < count) return gettext("This page moves on when every file has arrived.");
    if (count < 2) return "";
    return ngettext(
      "%(done)s of %(count)s file has arrived.",
      "%(done)s of %(count)s files have arrived.",
      count,
      {
        done,
      },
    );
  }
}

customElements.define("resumable-files", ResumableFiles);

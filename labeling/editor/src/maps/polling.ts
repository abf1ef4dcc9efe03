import type { TaskCollection } from "./task-layer";
import type { TaskState } from "./task-states";

const POLL_MS = 5000;

type Task = TaskCollection["features"][number];

interface Changes extends TaskCollection {
  readonly held: number[];
  readonly count: number;
}

/** A project's tasks. After the first time, only those that have changed are fetched. */
class KnownTasks {
  /** Each has the state that it is left in when nobody holds it. */
  private readonly tasks = new Map<Task["id"], Task>();
  private held = new Set<Task["id"]>();
  private since: string | null = null;
  private lastReply = "";

  constructor(private readonly url: string) {}

  /** Says whether anything is new. */
  async refresh(): Promise<boolean> {
    const isWhole = this.since === null;
    const query = this.since === null ? "" : `?since=${encodeURIComponent(this.since)}`;
    const response = await fetch(this.url + query, { cache: "no-store" });
    if (!response.ok) throw new Error(`${this.url} answered ${response.status}`);
    const reply = await response.text();
    this.since = response.headers.get("As-Of");
    if (reply === this.lastReply) return false;
    this.lastReply = isWhole ? "" : reply;

    const { features, held, count } = JSON.parse(reply) as Changes;
    if (isWhole) this.tasks.clear();
    for (const task of features) {
      const state = task.properties.unheld_state ?? task.properties.state;
      if ((state as string) === "divided") this.tasks.delete(task.id);
      else this.tasks.set(task.id, withState(task, state));
    }
    const inHand = features.filter(({ properties }) => properties.state === "held");
    this.held = new Set(isWhole ? inHand.map(({ id }) => id) : held);
    if (isWhole || count === this.tasks.size) return true;
    // Tasks were added or dropped, which is no change to any of them.
    this.since = null;
    this.lastReply = "";
    return this.refresh();
  }

  get collection(): TaskCollection {
    const shown = (task: Task) => (this.held.has(task.id) ? withState(task, "held") : task);
    return { type: "FeatureCollection", features: [...this.tasks.values()].map(shown) };
  }
}

function withState(task: Task, state: TaskState): Task {
  return { ...task, properties: { ...task.properties, state } };
}

/** Fetches the tasks now, and again whenever they have changed while the page is visible. */
export function pollTasks(
  url: string,
  changed: (tasks: TaskCollection) => void,
  reachable: (ok: boolean) => void,
): void {
  const known = new KnownTasks(url);

  async function refresh(): Promise<void> {
    if (await known.refresh()) changed(known.collection);
  }

  async function round(): Promise<void> {
    if (document.hidden)
      return document.addEventListener("visibilitychange", () => void round(), { once: true });
    reachable(
      await refresh().then(
        () => true,
        () => false,
      ),
    );
    setTimeout(() => void round(), POLL_MS);
  }

  void round();
}

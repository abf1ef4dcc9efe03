import { createStore, entries, promisifyRequest } from "idb-keyval";

/** The number changes with the layout of what is kept, so that something older is never misread. */
const store = createStore("trainathon-1", "shelf");

/**
 * One person's unsent work in this browser. It is in IndexedDB, because localStorage reaches the disk only
 * some seconds after a write, and a crash would lose them. Storage may be full or forbidden at any time.
 */
export class Shelf {
  private items = new Map<string, unknown>();
  private writes = 0;
  /** Some of the items are in memory only. */
  private hasFailed = false;

  private constructor(private readonly prefix: string) {}

  static async open(user: number): Promise<Shelf> {
    const shelf = new Shelf(`${user} `);
    await shelf.reload();
    return shelf;
  }

  /** Takes in what other tabs have written. */
  async reload(): Promise<void> {
    const { prefix, writes } = this;
    const read = async () => entries<string, unknown>(store);
    const own = (await read().catch(() => null))?.filter(([key]) => key.startsWith(prefix));
    if (!own || this.hasFailed || writes !== this.writes) return;
    this.items = new Map(own.map(([key, value]) => [key.slice(prefix.length), value]));
  }

  get<T>(key: string): T | undefined {
    return this.items.get(key) as T | undefined;
  }

  all<T>(kind: string): T[] {
    return [...this.items].filter(([key]) => key.startsWith(`${kind} `)).map(([, value]) => value as T);
  }

  /** Makes all of the changes or none, and says whether they will outlive the page. Null removes an item. */
  async write(changes: Record<string, object | null>): Promise<boolean> {
    this.writes++;
    const pairs = Object.entries(changes);
    for (const [key, value] of pairs) {
      if (value) this.items.set(key, value);
      else this.items.delete(key);
    }
    const commit = async () =>
      store("readwrite", (objects) => {
        for (const [key, value] of pairs) {
          if (value) objects.put(value, this.prefix + key);
          else objects.delete(this.prefix + key);
        }
        // Left to commit by itself, a transaction is dropped if the page closes first.
        objects.transaction.commit();
        return promisifyRequest(objects.transaction);
      });
    return commit().then(
      () => true,
      () => !(this.hasFailed = true),
    );
  }
}

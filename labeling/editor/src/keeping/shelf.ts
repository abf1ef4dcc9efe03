import { createStore, entries, promisifyRequest } from "idb-keyval";

/** The number changes with the layout of what is kept, so that something older is never misread. */
const store = createStore("trainathon-1", "shelf");

/**
 * One person's unsent work in this browser. It is in IndexedDB, because localStorage reaches the disk only
 * some seconds after a write, and a crash would lose them. Storage may be full or forbidden at any time.
 */
export class Shelf {
  private constructor(
    private readonly prefix: string,
    private readonly items: Map<string, unknown>,
  ) {}

  static async open(user: number): Promise<Shelf> {
    const prefix = `${user} `;
    const read = async () => entries<string, unknown>(store);
    const own = (await read().catch(() => [])).filter(([key]) => key.startsWith(prefix));
    return new Shelf(prefix, new Map(own.map(([key, value]) => [key.slice(prefix.length), value])));
  }

  get<T>(key: string): T | undefined {
    return this.items.get(key) as T | undefined;
  }

  all<T>(kind: string): T[] {
    return [...this.items].filter(([key]) => key.startsWith(`${kind} `)).map(([, value]) => value as T);
  }

  /** Makes all of the changes or none, and says whether they will outlive the page. Null removes an item. */
  async write(changes: Record<string, object | null>): Promise<boolean> {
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
      () => false,
    );
  }
}

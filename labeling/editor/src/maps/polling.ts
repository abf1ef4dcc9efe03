const POLL_MS = 5000;

/** Fetches JSON now, and again whenever it has changed while the page is visible. */
export function poll<T>(url: string, changed: (body: T) => void, reachable: (ok: boolean) => void): void {
  let etag: string | null = null;

  async function refresh(): Promise<void> {
    const response = await fetch(url, { cache: "no-store", headers: etag ? { "If-None-Match": etag } : {} });
    if (response.status === 304) return;
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    changed((await response.json()) as T);
    etag = response.headers.get("ETag");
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

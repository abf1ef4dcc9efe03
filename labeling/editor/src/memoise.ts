/** Caches by identity. Geometries, shapes and documents never change, so an edit recomputes only its own. */
export function memoise<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key) as Value;
  };
}

/** Remembers only its last answer, which holds while every argument is the very same. */
export function lastOf<Given extends unknown[], Value>(
  compute: (...given: Given) => Value,
): (...given: Given) => Value {
  let last: { given: Given; value: Value } | null = null;
  return (...given) => {
    if (!last?.given.every((one, index) => one === given[index])) last = { given, value: compute(...given) };
    return last.value;
  };
}

import fc from "fast-check";

fc.configureGlobal({ seed: 20150425, numRuns: 300 });

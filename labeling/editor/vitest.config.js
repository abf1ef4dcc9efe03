export default { test: { setupFiles: ["tests/seed.ts"] } };

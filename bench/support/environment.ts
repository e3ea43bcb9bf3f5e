/** The shell's variables, less those that could send a benchmark's data into somebody's stores. */
export function inheritedEnvironment(): NodeJS.ProcessEnv {
  const namesAStore = /^MEMVEIL_(?:DATA_DIR|(?:LEDGER|KEYS|GRAPH|VECTOR|CACHE)_URL)$/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !namesAStore.test(name)));
}

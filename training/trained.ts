import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export function inProject(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export function trainedFile(name: string): string {
  return inProject(`src/models/trained/${name}`);
}

export function save(name: string, trained: object): void {
  writeFileSync(trainedFile(`${name}.json`), `${JSON.stringify(trained)}\n`);
}

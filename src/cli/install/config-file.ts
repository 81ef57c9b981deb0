// One client's configuration file. It is changed only when the result is exactly what was meant.
import { constants, existsSync } from 'node:fs';
import { access, mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { isObject } from '../../bridge/plain-schema.ts';
import { type Change, type Config, type Format, formatOf } from './formats.ts';

export class ConfigFile {
  readonly #path: string;
  readonly #saved: Buffer | undefined;
  readonly #format: Format;
  #text: string;

  static async read(path: string): Promise<ConfigFile> {
    return new ConfigFile(path, existsSync(path) ? await readFile(path) : undefined);
  }

  private constructor(path: string, saved: Buffer | undefined) {
    this.#path = path;
    this.#saved = saved;
    this.#format = formatOf(path);
    this.#text = new TextDecoder().decode(saved);
    if (saved && (saved.includes(0) || !saved.equals(this.#bytes()))) {
      throw new Error('It is not saved as UTF-8.');
    }
  }

  servers(section: string): Record<string, unknown> {
    const servers = this.#parse(this.#text)[section];
    if (servers === undefined || isObject(servers)) return servers ?? {};
    throw new Error(`Its "${section}" is not a set of named servers.`);
  }

  /** Fields of the entry that the change does not name, such as `env`, stay. */
  apply(change: Change): void {
    const { section, name, fields } = change;
    const wanted = this.#parse(this.#text);
    wanted[section] ??= {};
    const servers = wanted[section];
    if (fields)
      servers[name] = Object.assign(Object.hasOwn(servers, name) ? Object(servers[name]) : {}, fields);
    else delete servers[name];

    const text = this.#format.edit(this.#text, change, wanted);
    // TOML drops a table along with its last entry.
    const result = { [section]: {}, ...this.#parse(text) };
    if (!isDeepStrictEqual(structuredClone(result), structuredClone(wanted))) {
      throw new Error(
        `It could not be edited safely. Check that "${section}" and "${name}" each appear once.`,
      );
    }
    this.#text = text;
  }

  /** Returns whether an earlier version was kept at `backup`. */
  async save(backup: string): Promise<boolean> {
    const bytes = this.#bytes();
    if (bytes.equals(this.#saved ?? Buffer.alloc(0))) return false;
    if (this.#saved) {
      // An atomic write would replace even a read-only file.
      await access(this.#path, constants.W_OK);
      await mkdir(dirname(backup), { recursive: true, mode: 0o700 });
      await writeFileAtomic(backup, this.#saved, { mode: 0o600 });
      if (!this.#saved.equals(await readFile(this.#path))) throw new Error('The client changed it just now.');
    }
    await mkdir(dirname(this.#path), { recursive: true });
    await writeFileAtomic(this.#path, bytes, this.#saved ? {} : { mode: 0o600 });
    return this.#saved !== undefined;
  }

  #parse(text: string): Config {
    const config = this.#format.parse(text);
    if (isObject(config)) return config as Config;
    throw new Error('It does not hold a JSON object.');
  }

  #bytes(): Buffer {
    const mark = this.#saved?.toString('utf8', 0, 3) === '\ufeff' ? '\ufeff' : '';
    return Buffer.from(mark + this.#text);
  }
}

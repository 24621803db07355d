import { createHash } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";

export interface Download {
  readonly url: string;
  readonly path: string;
  readonly expected?: { readonly bytes: number; readonly sha256: string };
}

/** Fetches a file unless it is there. It gets its name only when whole, so a file that exists is sound. */
export async function download({ url, path, expected }: Download): Promise<void> {
  if (existsSync(path)) return;

  const partial = `${path}.part`;
  const hash = createHash("sha256");
  try {
    const response = await fetch(url);
    if (!response.ok || response.body === null) throw new Error(`The server answered ${response.status}.`);
    let received = 0;
    const tenths = (): number => (expected ? Math.floor((10 * received) / expected.bytes) : 0);
    await pipeline(
      response.body,
      async function* (chunks: AsyncIterable<Uint8Array>) {
        for await (const chunk of chunks) {
          const before = tenths();
          received += chunk.length;
          if (tenths() > before) console.error(`  ${10 * tenths()}%`);
          hash.update(chunk);
          yield chunk;
        }
      },
      createWriteStream(partial),
    );
    if (expected && hash.digest("hex") !== expected.sha256)
      throw new Error("Its checksum is not the expected one.");
  } catch (cause) {
    await rm(partial, { force: true });
    throw new Error(`Could not download ${url}.`, { cause });
  }
  await rename(partial, path);
}

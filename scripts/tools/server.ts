import { execa } from "execa";

export interface Server {
  /** The first capture group of the pattern that announced it. */
  readonly address: string;
  /** Settles when the process has ended, for whatever reason. */
  readonly ended: Promise<unknown>;
  output(): string;
  stop(): Promise<void>;
}

const START_TIMEOUT_MS = 60_000;
const KEPT_CHARACTERS = 100_000;

/** Starts a program and waits until it prints its address. It ends when this process does. */
export async function startServer(
  file: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  listening: RegExp,
): Promise<Server> {
  const child = execa(file, args, {
    env,
    extendEnv: false,
    stdin: "ignore",
    all: true,
    buffer: false,
    reject: false,
  });
  const stop = async (): Promise<void> => {
    child.kill();
    await child;
  };

  let output = "";
  const timer = setTimeout(() => child.kill(), START_TIMEOUT_MS);
  const address = await new Promise<string>((resolve, reject) => {
    child.all.on("data", (chunk: Buffer) => {
      output = (output + chunk.toString()).slice(-KEPT_CHARACTERS);
      const found = listening.exec(output)?.[1];
      if (found !== undefined) resolve(found);
    });
    void child.then((result) =>
      reject(new Error(`The server did not start. ${result.shortMessage ?? ""}\n${output}`)),
    );
  }).finally(() => clearTimeout(timer));

  return { address, ended: child, output: () => output, stop };
}

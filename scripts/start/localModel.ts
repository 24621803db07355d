import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { installFromConda, programIn } from "../tools/conda";
import { CACHE } from "../tools/paths";
import { type Server, startServer } from "../tools/server";
import { download } from "./download";
import { findChatModels } from "./ollama";
import { pruneBlobs } from "./prune";

const NAME = "smollm2-1.7b";
/** The same weights, for running prompts. A bad prompt can make them ramble for longer than a call may take. */
const BRIEF = { name: `${NAME}-brief`, tokens: 200 };
const REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
const FILES: Record<string, { bytes: number; sha256: string } | undefined> = {
  "config.json": undefined,
  "generation_config.json": undefined,
  "special_tokens_map.json": undefined,
  "tokenizer.json": undefined,
  "tokenizer_config.json": undefined,
  "model.safetensors": {
    bytes: 3_422_777_952,
    sha256: "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
  },
};
const HOME = join(CACHE, "ollama");
const MODELS = join(HOME, "models");

export interface LocalModel {
  readonly server: Server;
  /** The variables that point the product at it. */
  readonly env: Record<string, string>;
}

/** Serves a small real model from an Ollama of the project's own, fetching both on first use. */
export async function startLocalModel(): Promise<LocalModel> {
  console.error(
    `No model provider is configured, so this runs ${REPOSITORY} (Apache-2.0) on this machine.\n` +
      `The first time, that downloads 3.4 GB of weights from Hugging Face, and Ollama if you have none.\n` +
      `It needs 12 GB of disk while importing and keeps 1.8 GB, in ${HOME}.\n` +
      `To use another model, press Ctrl+C and set OPENAI_API_KEY, or start your own Ollama.`,
  );
  const ollama = await findOllama();
  await mkdir(HOME, { recursive: true });
  const env = {
    ...process.env,
    // Ollama writes a key pair into the home folder.
    HOME,
    OLLAMA_HOST: "127.0.0.1:0",
    OLLAMA_MODELS: MODELS,
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_CONTEXT_LENGTH: "8192",
  };
  const server = await startServer(ollama, ["serve"], env, /Listening on (127\.0\.0\.1:\d+)\s/);
  try {
    const imported = await findChatModels(server.address);
    const served = { ...env, OLLAMA_HOST: server.address };
    if (!imported.includes(`${NAME}:latest`)) await importWeights(ollama, served);
    await writeFile(join(HOME, "Modelfile"), `FROM ${NAME}\nPARAMETER num_predict ${BRIEF.tokens}\n`);
    await execa({ cwd: HOME, env: served })`${ollama} create ${BRIEF.name}`;
  } catch (error) {
    await server.stop();
    throw error;
  }
  const model = `ollama/${NAME}`;
  console.error(`Serving ${model} at ${server.address}.`);
  return {
    server,
    env: {
      OLLAMA_HOST: server.address,
      GEPA_TASK_MODEL: `ollama/${BRIEF.name}`,
      GEPA_REFLECTION_MODEL: model,
    },
  };
}

async function findOllama(): Promise<string> {
  const onPath = await which("ollama", { nothrow: true });
  if (onPath !== null) return onPath;
  const prefix = await installFromConda({
    name: "Ollama",
    // Left to choose, conda may take the far larger CUDA build.
    spec: "ollama=0.24.0=cpu*",
    downloadSize: "about 80 MB",
    alternative: "install Ollama, or set OPENAI_API_KEY",
  });
  return programIn(prefix, "ollama");
}

async function importWeights(ollama: string, env: NodeJS.ProcessEnv): Promise<void> {
  const staging = join(HOME, "import");
  await mkdir(join(staging, "weights"), { recursive: true });
  console.error(`Downloading ${REPOSITORY} (3.4 GB).`);
  for (const [file, expected] of Object.entries(FILES)) {
    const url = `https://huggingface.co/${REPOSITORY}/resolve/main/${file}`;
    await download({ url, path: join(staging, "weights", file), expected });
  }
  console.error("Importing it into Ollama, which takes a minute or two.");
  await writeFile(join(staging, "Modelfile"), "FROM ./weights\n");
  await execa({ cwd: staging, env })`${ollama} create ${NAME} --quantize q8_0`;
  await rm(staging, { recursive: true });
  await pruneBlobs(MODELS);
}

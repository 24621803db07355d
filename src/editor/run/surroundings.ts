import { resolveModel } from "../../models/providers";
import { KeptReplies } from "../../runs/keptReplies";
import { testsetsIn } from "../../tasks/settings/readSettings";
import type { Surroundings } from "../../tasks/surroundings";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { EditorModel } from "./editorModel";

export function surroundingsOf(draft: SettingsDraft): Surroundings {
  return {
    folder: draft.folder.uri.fsPath,
    env: process.env,
    testsets: testsetsIn(draft.raw),
    models: {
      lookUp: async (name) => {
        const { provider, model } = resolveModel(name, draft.providers);
        return { endpoint: await draft.endpointOf(provider), model };
      },
      replies: KeptReplies.of(draft.folder.uri.fsPath, process.env),
      editorModel: (options) => EditorModel.find(options),
    },
  };
}

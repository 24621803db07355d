import { resolveModel } from "../models/providers";
import type { Surroundings } from "../tasks/surroundings";
import { EditorModel } from "./editorModel";
import type { SettingsDraft } from "./settingsDraft";

export function surroundingsOf(draft: SettingsDraft): Surroundings {
  return {
    folder: draft.folder.uri.fsPath,
    env: process.env,
    models: {
      lookUp: async (name) => {
        const { provider, model } = resolveModel(name, draft.providers);
        return { endpoint: await draft.endpointOf(provider), model };
      },
      editorModel: (options) => EditorModel.find(options),
    },
  };
}

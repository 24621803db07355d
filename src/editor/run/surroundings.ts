import { resolveModel } from "../../models/providers";
import type { Surroundings } from "../../tasks/surroundings";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { EditorModel } from "./editorModel";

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

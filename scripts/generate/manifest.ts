import * as z from "zod";
import { REVIEW_GRAMMARS, reviewLanguageOf, REWRITE_LANGUAGE } from "../../src/editor/names";
import { settingsSchema } from "../../src/tasks/settings/schema";

const REVIEW_DEFAULTS = {
  "diffEditor.renderSideBySide": false,
  "diffEditor.codeLens": true,
  "diffEditor.wordWrap": "on",
  "diffEditor.ignoreTrimWhitespace": false,
  "diffEditor.renderGutterMenu": false,
  "diffEditor.renderMarginRevertIcon": false,
  "editor.codeLens": true,
  "editor.wordWrap": "on",
};
const REWRITE_DEFAULTS = {
  ...REVIEW_DEFAULTS,
  "diffEditor.renderSideBySide": true,
  "diffEditor.useInlineViewWhenSpaceIsLimited": false,
};

export function configuration(): object {
  const properties = Object.entries(settingsSchema.shape).map(([name, schema]): [string, object] => {
    const json = z.toJSONSchema(schema, { target: "draft-7", override: forSettingsEditor });
    delete json.$schema;
    // A workspace can't override an application setting, and so can't choose where a key is sent.
    const scope = name === "gepa.providers" ? "application" : "resource";
    return [name, { scope, default: json.type === "object" ? {} : json.type === "boolean" || "", ...json }];
  });
  return { title: "GEPA", properties: Object.fromEntries(properties) };
}

export function reviewContributions(): object {
  const ids = Object.keys(REVIEW_GRAMMARS).map(reviewLanguageOf);
  return {
    languages: [...ids, REWRITE_LANGUAGE].map((id) => ({ id })),
    grammars: reviewGrammars().map(({ language, path, grammar }) => ({
      language,
      scopeName: grammar.scopeName,
      path,
    })),
    configurationDefaults: {
      [ids.map((id) => `[${id}]`).join("")]: REVIEW_DEFAULTS,
      [`[${REWRITE_LANGUAGE}]`]: REWRITE_DEFAULTS,
    },
  };
}

export function reviewGrammars(): { language: string; path: string; grammar: { scopeName: string } }[] {
  return Object.entries(REVIEW_GRAMMARS).flatMap(([name, include]) => {
    const language = reviewLanguageOf(name);
    const grammar = { scopeName: `source.${language}`, patterns: [{ include }] };
    return include ? { language, path: `media/grammars/${name}.json`, grammar } : [];
  });
}

function forSettingsEditor({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  jsonSchema.markdownDescription ??= jsonSchema.description;
  delete jsonSchema.description;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
}

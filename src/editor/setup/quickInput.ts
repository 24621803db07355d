import * as vscode from "vscode";

/** Gives the error that takes the user back. Without it there is no Back button. */
type GoBack = (() => Error) | undefined;

export interface TextOptions extends Pick<
  vscode.InputBoxOptions,
  "prompt" | "placeHolder" | "password" | "value"
> {
  validateInput?: (text: string) => string | undefined;
}

/** @param placeOfActive which item is active at first */
export function pickItem<T extends vscode.QuickPickItem>(
  title: string,
  items: readonly T[] | Promise<readonly T[]>,
  placeholder: string | undefined,
  placeOfActive: (items: readonly T[]) => number,
  goBack: GoBack,
): Promise<T> {
  const pick = Object.assign(vscode.window.createQuickPick<T>(), { placeholder, busy: true });
  return shown(pick, title, goBack, (resolve, reject) => {
    pick.onDidAccept(() => pick.selectedItems[0] && resolve(pick.selectedItems[0]));
    Promise.resolve(items).then((ready) => {
      const active = ready[placeOfActive(ready)];
      Object.assign(pick, { items: ready, busy: false }, active && { activeItems: [active] });
    }, reject);
  });
}

export function typeText(
  title: string,
  { prompt, placeHolder, password = false, value = "", validateInput }: TextOptions,
  goBack: GoBack,
): Promise<string> {
  const box = Object.assign(vscode.window.createInputBox(), {
    prompt,
    placeholder: placeHolder,
    password,
    value,
  });
  const isValid = (): boolean => !(box.validationMessage = validateInput?.(box.value));
  return shown(box, title, goBack, (resolve) => {
    box.onDidChangeValue(isValid);
    box.onDidAccept(() => isValid() && resolve(box.value.trim()));
  });
}

/** `showQuickPick` and `showInputBox` can have no Back button. */
function shown<T>(
  input: vscode.QuickPick<vscode.QuickPickItem> | vscode.InputBox,
  title: string,
  goBack: GoBack,
  listen: (resolve: (value: T) => void, reject: (error: Error) => void) => void,
): Promise<T> {
  input.title = `GEPA: ${title}`;
  input.ignoreFocusOut = true;
  input.buttons = goBack ? [vscode.QuickInputButtons.Back] : [];
  return new Promise<T>((resolve, reject) => {
    input.onDidTriggerButton(() => goBack && reject(goBack()));
    input.onDidHide(() => reject(new vscode.CancellationError()));
    listen(resolve, reject);
    input.show();
  }).finally(() => input.dispose());
}

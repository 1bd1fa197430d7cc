// What a user does about each error. Every step is one that the error's own words name, so an error that matches no
// entry, or whose advice does not help, breaks the law of the way out.
import type { Args } from "./blueprints.js";
import { changed, renamedInPulumi, withArgs, withOptions } from "./edits.js";
import type { Spec } from "./program.js";

/** What a user can do, about the resource that an error names. */
export interface User {
  /** Edits the resource, if the program declares it. */
  edit(change: (specs: readonly Spec[], spec: Spec, unusedName: string) => readonly Spec[]): void;
  /** Deploys that resource alone, declared as its object now is, with these arguments. */
  redeploy(args: Args): Promise<void>;
  /** Removes one of the resources that manage its object: the one on which least depends. */
  leaveOut(): void;
  removeChild(name: string): void;
  refresh(): void;
  /** Gives the object its declared name. It gives `false` if that is taken. */
  renameByHand(): boolean;
  /** Takes out of state the old objects that replacements have left behind. It gives `false` if there are none. */
  forgetLeftOvers(): boolean;
}

const takeAnotherName = (user: User) => user.edit((specs, spec, objectName) => changed(specs, spec, { objectName }));

/** The first entry that matches is followed, unless it gives `false`. */
export const ADVICE: [RegExp, (user: User, error: string) => unknown][] = [
  [/If a replacement has left it behind.*pulumi state delete/, (user) => user.forgetLeftOvers()],
  [
    /Take one of them out of the program and deploy with --refresh/,
    (user) => {
      user.leaveOut();
      user.refresh();
    },
  ],
  [/lies in it/, (user, error) => user.removeChild(/"(\w+)" lies in it/.exec(error)?.[1] ?? "")],
  [/--refresh|run pulumi refresh/, (user) => user.refresh()],
  [/set forceUpdate: true/, (user) => user.edit((specs, spec) => withArgs(specs, spec, { forceUpdate: true }))],
  [/or set allowReplace: true/, (user) => user.edit((specs, spec) => withArgs(specs, spec, { allowReplace: true }))],
  [
    /deploy forceDestroy: true first, and keep it and allowReplace set/,
    async (user) => {
      const consent = { forceDestroy: true, allowReplace: true };
      await user.redeploy(consent);
      user.edit((specs, spec) => withArgs(specs, spec, consent));
    },
  ],
  [/declare it with forceDestroy: true, deploy, and then remove it/, (user) => user.redeploy({ forceDestroy: true })],
  [
    /first deploy without retainOnDelete|Deploy that name first|does not delete it first under retainOnDelete/,
    async (user) => {
      await user.redeploy({});
      user.edit((specs, spec) => withOptions(specs, spec, { retainOnDelete: undefined }));
    },
  ],
  [/set ifExists: "adopt"/, (user) => user.edit((specs, spec) => withArgs(specs, spec, { ifExists: "adopt" }))],
  [/rename it in the account console/, (user) => user.renameByHand()],
  [
    /is taken\. (To swap|Free it)|in the account console|Pick a free one|Declare what it has, or another name|Declare it once/,
    takeAnotherName,
  ],
  [
    /declare one under another Pulumi name, and with another name/,
    (user) => user.edit((specs, spec, name) => renamedInPulumi(specs, spec, name, { objectName: name })),
  ],
  [/declare one under another Pulumi name/, (user) => user.edit(renamedInPulumi)],
  // The service's own refusal of an external volume whose path another one has, or of a second metastore in a region.
  [
    /overlaps with|one metastore in a region|may take no second one/,
    (user) => user.edit((specs, spec, key) => changed(specs, spec, { key })),
  ],
];

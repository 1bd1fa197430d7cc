import * as pulumi from "@pulumi/pulumi";
import { attempt, isEmpty, isError, noop, omitBy } from "lodash";
import { type Path, withoutKeys } from "../../diff";
import { isMocked } from "../../sdk-internals/monitor";
import { secretInput } from "../../sdk-internals/wire-values";
import { CONTEXT, type Context } from "./context";
import type { Shape } from "./definition";
import { engineOptions, optionsContext } from "./engine-options";
import { unlessFailed } from "./failed-inputs";
import { refuseForeignProvider } from "./foreign-providers";
import { Neighbours } from "./neighbours";
import { loaderOf, NOTES } from "./notes";
import type { Declared, Program } from "./program";
import { referredUrns } from "./referred";
import { secretPathsIn, withSecretsMarked } from "./secrets";
import { refuseTooDeep } from "./validation";

/** A resource as the program and its transformations have left it. */
export interface Request {
  readonly definition: Shape;
  readonly name: string;
  /** Its URN, and then those of its aliases. */
  readonly urns: Promise<readonly (string | undefined)[]>;
  /** Resolves once the engine has answered. */
  readonly id: Promise<string | undefined>;
  readonly args: Record<string, unknown>;
  readonly opts: pulumi.CustomResourceOptions;
}

/** What the engine is sent for a resource. */
export interface Registration {
  readonly inputs: Record<string, unknown>;
  readonly options: pulumi.CustomResourceOptions;
  /** The options that depend on the stack's state. They are filled in before the last of the inputs resolves. */
  readonly lateOptions: pulumi.CustomResourceOptions;
}

/** Adds the hidden inputs by which the provider learns what the engine would not tell it, and settles the options. */
export function registrationOf(request: Request, program: Program | undefined): Registration {
  const { definition, name, args, opts } = request;
  refuseTooDeep(`${definition.type} "${name}"`, args);
  refuseForeignProvider(definition, name, args, opts);

  const mocked = isMocked() ? definition.underMocks?.(name, args) : undefined;
  const inputs = withSecretsMarked(definition, { ...args, ...standInsOf(definition, args), ...mocked });
  const secrets = secretPathsIn(inputs);
  const declared = program?.add(definition, name, args, request.id);
  request.urns.then((urns) => program?.addAliases(definition.type, urns), noop);
  const known = declared ? optionsContext(definition, opts, declared.args, declared.claim) : {};
  const lateOptions: pulumi.CustomResourceOptions = {};

  const context = async (of: Program, self: Declared): Promise<object> => {
    const found = await stackContext(request, of, self);
    // `--replace` skips `diff`, which would otherwise ask for this.
    if (found.deletesFirst) lateOptions.deleteBeforeReplace = true;
    return secretInput(JSON.stringify({ ...known, ...found }));
  };
  return {
    inputs: {
      ...unlessFailed(inputs, secrets),
      __provider: loaderOf(definition.type),
      [NOTES]: notesOf(request, secrets),
      ...(program &&
        declared && {
          [CONTEXT]: secrets.then(
            () => context(program, declared),
            () => undefined,
          ),
        }),
    },
    options: engineOptions(definition, opts, known),
    lateOptions,
  };
}

/** The engine marks a checked input secret only if the program gave a secret under that key. */
function standInsOf({ computed = {} }: Shape, args: Record<string, unknown>): Record<string, pulumi.Output<string>> {
  return Object.fromEntries(
    Object.entries(computed).map(([field, sources]) => [
      field,
      pulumi.all(sources.map((source) => args[source])).apply(() => ""),
    ]),
  );
}

async function notesOf({ urns, opts }: Request, secretPaths: Promise<Path[]>): Promise<object> {
  const [[urn], secrets] = await Promise.all([urns, secretPaths.catch(() => undefined)]);
  if (!secrets) return { urn, hasFailedInput: true };
  const { ignoreChanges, replaceOnChanges, customTimeouts } = opts;
  return omitBy(
    { urn, secrets, ignoreChanges, replaceOnChanges, timeouts: customTimeouts, import: opts.import },
    isEmpty,
  );
}

async function stackContext(
  { definition, args, urns, opts }: Request,
  program: Program,
  self: Declared,
): Promise<Context> {
  const [names, { stack, error }] = await Promise.all([urns, program.stored, self.resolved]);
  await program.letFirstGoAhead();
  const own = names.map((urn = "") => stack.get(urn)).find(Boolean);
  // The arguments are not validated yet. If they are faulty, `check` says how and stops the deploy.
  const others = attempt((): Context => {
    const neighbours = new Neighbours(definition, self, own, stack, program);
    return {
      claims: neighbours.claims(),
      holders: neighbours.holders(),
      managers: neighbours.managers(opts.import),
      deletesFirst: opts.deleteBeforeReplace ?? neighbours.clashes(),
    };
  });
  const found = isError(others) ? { stateError: others.message } : { ...others, stateError: error };
  return {
    serial: self.serial,
    stored: own && withoutKeys(own.outputs, ["__provider"]),
    referred: await referredUrns(definition.references, args),
    ...found,
  };
}

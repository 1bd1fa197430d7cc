/** The words that `--only` takes. Each names a survey of a workspace. */
export const SURVEY_NAMES = ["pools", "policies", "clusters", "jobs"] as const;

export type SurveyName = (typeof SURVEY_NAMES)[number];

/** What to export. */
export interface Selection {
  readonly spot?: boolean;
  readonly only?: readonly SurveyName[];
  readonly match?: RegExp;
  readonly profile?: string;
}

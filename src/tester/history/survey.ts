import { groupIndexOf, type RunPlan, runCount } from "../plan/plan.ts";
import { readRowRecords } from "./row-records.ts";

export interface Ranked {
  number: number;
  score: number;
  /** Its data row in the history file, counted from 0. */
  row: number;
}

/** What a report folder holds of one plan. */
export interface Survey {
  rows: number;
  /** By run number: 1 when it has its row. */
  finished: Uint8Array;
  /** Best first. */
  leaders: Ranked[];
  bestOfGroup: (Ranked | undefined)[];
}

/** Equal scores go to the lower number, so that a ranking never depends on the order of work. */
function beats(number: number, score: number, other: Ranked | undefined): boolean {
  return !other || score > other.score || (score === other.score && number < other.number);
}

export async function surveyRows(directory: string, plan: RunPlan, leaderCount = 0): Promise<Survey> {
  const id = Number.parseInt(plan.id, 16);
  const finished = new Uint8Array(runCount(plan) + 1);
  const survey: Survey = { rows: 0, finished, leaders: [], bestOfGroup: [] };
  const { leaders, bestOfGroup } = survey;
  let row = 0;
  for await (const records of readRowRecords(directory)) {
    for (let index = 0; index < records.count; index++, row++) {
      if (records.plan(index) !== id) continue;
      const number = records.number(index);
      const score = records.score(index);
      survey.rows++;
      finished[number] = 1;
      const group = groupIndexOf(plan, number);
      if (beats(number, score, bestOfGroup[group])) bestOfGroup[group] = { number, score, row };
      if (leaderCount > 0 && beats(number, score, leaders[leaderCount - 1])) {
        const place = leaders.findLastIndex((leader) => !beats(number, score, leader)) + 1;
        leaders.splice(place, 0, { number, score, row });
        leaders.splice(leaderCount);
      }
    }
  }
  return survey;
}

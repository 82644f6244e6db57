import type { ExchangeId } from "../names.ts";

export type ArchiveId = "binance-futures" | "binance-spot" | "bybit";

/** How one exchange gives out its past. */
export interface Source {
  /** Asked first; the API then supplies the days that it lacks. */
  archive?: ArchiveId;
  candlesPerPage: number;
  /** It must be told where a page of candles ends; for the others ccxt works that out. */
  needsPageEnd?: true;
  /** Its candles count contracts where burrow counts coins. */
  volumeInContracts?: true;
  /** Funding rates come by time, up to the argument named `until`, or in numbered pages from the newest. */
  funding?: { until: string } | { pageNumber: string };
}

export const SOURCES: Record<ExchangeId, Source> = {
  bybit: { archive: "bybit", candlesPerPage: 720, needsPageEnd: true, funding: { until: "until" } },
  binance: { archive: "binance-futures", candlesPerPage: 480, funding: { until: "until" } },
  "binance-spot": { archive: "binance-spot", candlesPerPage: 720 },
  okx: { candlesPerPage: 288, funding: { until: "after" } },
  bingx: { candlesPerPage: 720, needsPageEnd: true, funding: { until: "until" } },
  bitget: { candlesPerPage: 180, funding: { pageNumber: "pageNo" } },
  kucoin: { candlesPerPage: 180, volumeInContracts: true, funding: { until: "until" } },
  gate: { candlesPerPage: 1440, volumeInContracts: true, funding: { until: "until" } },
  mexc: { candlesPerPage: 1440, needsPageEnd: true, volumeInContracts: true, funding: { pageNumber: "page_num" } },
};

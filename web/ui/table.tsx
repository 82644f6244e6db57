import { type ReactElement, type ReactNode, useState } from "react";
import { whole } from "../text/format.ts";
import { t } from "../text/language.ts";
import { Button } from "./button.tsx";
import { Checkbox, toggled } from "./inputs.tsx";
import { Empty } from "./states.tsx";

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** `number` aligns right, `text` may wrap, and `tools` holds buttons under a hidden title. */
  kind?: "number" | "text" | "tools";
  /** Left out on a phone. */
  wideOnly?: boolean;
  sortBy?(row: Row): string | number;
  /** For rows that the server sorts. */
  sorted?: { direction: Direction | undefined; onClick(): void };
}

type Direction = "ascending" | "descending";

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: Column<NoInfer<Row>>[];
  /** Default: the row's place. */
  keyOf?(row: NoInfer<Row>): string;
  classOf?(row: Row): string | undefined;
  /** What to say in place of no rows. */
  empty?: string;
  /** Adds a box to each row, for choosing rows by key. */
  selection?: [keys: string[], setKeys: (keys: string[]) => void];
}

const ROWS_AT_ONCE = 250;

function compare(a: string | number, b: string | number): number {
  return typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b));
}

export function Table<Row>(props: TableProps<Row>): ReactElement {
  const { label, rows, columns, keyOf, selection } = props;
  const [sort, setSort] = useState<{ index: number; direction: Direction }>();
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  if (rows.length === 0) return <Empty text={props.empty ?? t("Nothing matches. Change the filter.")} />;

  const sortBy = sort && columns[sort.index]?.sortBy;
  const sign = sort?.direction === "descending" ? -1 : 1;
  const ordered = sortBy ? rows.toSorted((a, b) => sign * compare(sortBy(a), sortBy(b))) : rows;
  const keyed = ordered.map((row, index) => ({ row, key: keyOf?.(row) ?? String(index) }));
  const classes = columns.map(({ kind, wideOnly }) => `${kind ?? ""} ${wideOnly ? "wide-only" : ""}`);

  function heading({ title, kind, sortBy, sorted }: Column<Row>, index: number): ReactElement {
    const direction = sorted?.direction ?? (sort?.index === index ? sort.direction : undefined);
    const flipped =
      (direction ?? (kind === "number" ? "ascending" : "descending")) === "ascending" ? "descending" : "ascending";
    const onClick = sorted?.onClick ?? (sortBy && (() => setSort({ index, direction: flipped })));
    return (
      <th key={index} scope="col" className={classes[index]} aria-sort={direction}>
        {onClick ? (
          <button type="button" onClick={onClick}>
            {title}
          </button>
        ) : (
          <span className={kind === "tools" ? "unseen" : ""}>{title}</span>
        )}
      </th>
    );
  }

  return (
    <Scroller label={label}>
      <table>
        <thead>
          <tr>
            {selection && (
              <th scope="col" className="pick">
                <Checkbox
                  aria-label={t("Select all")}
                  value={keyed.every(({ key }) => selection[0].includes(key))}
                  onChange={(isOn) => selection[1](isOn ? keyed.map(({ key }) => key) : [])}
                />
              </th>
            )}
            {columns.map(heading)}
          </tr>
        </thead>
        <tbody>
          {keyed.slice(0, limit).map(({ row, key }) => (
            <TableRow key={key} id={key} row={row} classes={classes} table={props} />
          ))}
        </tbody>
      </table>
      {rows.length > limit && (
        <div className="pager">
          <Button onClick={() => setLimit(limit + ROWS_AT_ONCE)}>
            {t("Show more ({count} left)", { count: whole(rows.length - limit) })}
          </Button>
        </div>
      )}
    </Scroller>
  );
}

/** A component of its own, since React can pause only between components. */
function TableRow<Row>({
  id,
  row,
  classes,
  table,
}: {
  id: string;
  row: Row;
  classes: string[];
  table: TableProps<Row>;
}): ReactElement {
  const { columns, classOf, selection } = table;
  return (
    <tr className={classOf?.(row)}>
      {selection && (
        <td className="pick">
          <Checkbox
            aria-label={t("Select {name}", { name: id })}
            value={selection[0].includes(id)}
            onChange={(isOn) => selection[1](toggled(selection[0], id, isOn))}
          />
        </td>
      )}
      {columns.map((column, index) => (
        <td key={index} className={classes[index]}>
          {column.cell(row)}
        </td>
      ))}
    </tr>
  );
}

export function Scroller({
  label,
  className = "",
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <figure className={`scroller ${className}`} aria-label={label} tabIndex={0}>
      {children}
    </figure>
  );
}

interface PagerProps {
  offset: number;
  size: number;
  total: number;
  onChange(offset: number): void;
}

/** For rows that the server pages. */
export function Pager({ offset, size, total, onChange }: PagerProps): ReactElement | null {
  if (total <= size && offset === 0) return null;
  const end = Math.min(offset + size, total);
  return (
    <div className="pager">
      <span className="muted">
        {t("{range} of {total}", { range: `${whole(offset + 1)}–${whole(end)}`, total: whole(total) })}
      </span>
      <Button
        icon="back"
        label={t("Previous page")}
        disabled={offset === 0}
        onClick={() => onChange(Math.max(0, offset - size))}
      />
      <Button icon="forward" label={t("Next page")} disabled={end >= total} onClick={() => onChange(end)} />
    </div>
  );
}

import type { ReactElement, ReactNode } from "react";
import { t } from "../../../text/language.ts";
import { Button } from "../../../ui/button.tsx";

interface EntriesProps<Item> {
  items: Item[];
  onChange(items: Item[]): void;
  /** What the button adds, and its label. */
  blank: Item;
  addLabel: string;
  atLeast?: number;
  children(item: Item, change: (part: Partial<Item>) => void): ReactNode;
}

/** A list of rows of fields, which the user adds to and removes from. */
export function Entries<Item>({
  items,
  onChange,
  blank,
  addLabel,
  atLeast = 0,
  children,
}: EntriesProps<Item>): ReactElement {
  return (
    <div className="stack grow">
      {items.map((item, index) => (
        <div key={index} className="entry">
          {children(item, (part) => onChange(items.with(index, { ...item, ...part })))}
          {items.length > atLeast && (
            <Button kind="quiet" icon="trash" label={t("Remove")} onClick={() => onChange(items.toSpliced(index, 1))} />
          )}
        </div>
      ))}
      <div>
        <Button icon="plus" onClick={() => onChange([...items, blank])}>
          {addLabel}
        </Button>
      </div>
    </div>
  );
}

import { type KeyboardEvent, type ReactElement, type ToggleEvent, useId, useRef, useState } from "react";
import { mayCall } from "../api/session.ts";
import { t } from "../text/language.ts";
import { BusyButton } from "../ui/busy-button.tsx";
import { Button, type ButtonProps } from "../ui/button.tsx";
import { toastFailure } from "../ui/toasts.tsx";
import { type Action, start, titleOf } from "./action.ts";

interface ActionButtonProps extends Omit<ButtonProps, "onClick"> {
  action: Action;
  iconOnly?: boolean;
}

export function ActionButton({ action, iconOnly, disabled, ...rest }: ActionButtonProps): ReactElement {
  const isAllowed = mayCall(action.operation);

  return (
    <BusyButton
      icon={action.icon}
      disabled={disabled || !isAllowed}
      work={() => start(action)}
      {...(iconOnly && { kind: "quiet", label: titleOf(action) })}
      {...(!isAllowed && { title: t("Your token's scope does not allow this.") })}
      {...rest}
    >
      {!iconOnly && action.label}
    </BusyButton>
  );
}

/** A menu's item that has to look something up or go somewhere first. `operation` is the call that it leads to. */
export interface Step extends Pick<Action, "label" | "operation" | "danger"> {
  open(): Promise<void>;
}

const GAP_PX = 4;

/** The less common actions, behind one button. */
export function ActionMenu({
  subject,
  actions,
  kind,
}: {
  subject?: string;
  actions: (Action | Step | false | null | undefined)[];
  kind?: "quiet";
}): ReactElement {
  const id = useId();
  const opener = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const [isOpen, setIsOpen] = useState(false);
  const offered = actions.filter((action) => !!action);

  function place({ newState, currentTarget: { style } }: ToggleEvent<HTMLElement>): void {
    setIsOpen(newState === "open");
    const box = opener.current?.getBoundingClientRect();
    if (!box) return;
    const { clientWidth, clientHeight } = document.documentElement;
    const opensUp = box.top > clientHeight * 0.6;
    const opensLeft = box.left > clientWidth / 2;
    style.top = opensUp ? "auto" : `${box.bottom + GAP_PX}px`;
    style.bottom = opensUp ? `${clientHeight - box.top + GAP_PX}px` : "auto";
    style.left = opensLeft ? "auto" : `${Math.min(box.left, clientWidth / 4)}px`;
    style.right = opensLeft ? `${clientWidth - box.right}px` : "auto";
  }

  function step(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!isOpen || !move) return;
    event.preventDefault();
    const items = [...(menu.current?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];
    const at = items.indexOf(event.target as HTMLElement);
    // From the opener, which is no item, up leads to the last one and down to the first.
    items.at(at < 0 ? Math.min(move, 0) : (at + move) % items.length)?.focus();
  }

  return (
    <>
      <Button
        ref={opener}
        kind={kind}
        icon="more"
        label={subject ? `${t("More")}: ${subject}` : t("More")}
        popoverTarget={id}
        onKeyDown={step}
      />
      <div ref={menu} id={id} popover="auto" className="menu" onBeforeToggle={place}>
        {isOpen &&
          offered.map((action) => (
            <Button
              key={action.label}
              kind="quiet"
              className={action.danger ? "loss" : ""}
              disabled={!mayCall(action.operation)}
              onKeyDown={step}
              onClick={() => {
                menu.current?.hidePopover();
                void ("open" in action ? action.open().catch(toastFailure) : start(action));
              }}
            >
              {action.label}
            </Button>
          ))}
      </div>
    </>
  );
}

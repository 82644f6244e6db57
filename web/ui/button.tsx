import type { ComponentProps, ReactElement } from "react";
import { Icon, type IconName } from "./icon.tsx";

export interface ButtonProps extends ComponentProps<"button"> {
  kind?: "primary" | "danger" | "quiet";
  icon?: IconName;
  /** The name of a button that shows only its icon. */
  label?: string;
}

export function Button({ kind, icon, label, className = "", children, ...rest }: ButtonProps): ReactElement {
  const classes = `button ${kind ?? ""} ${children ? "" : "square"} ${className}`;
  return (
    <button type="button" className={classes} aria-label={label} title={label} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** The part of a strategy file that decides orders, with its defaults filled in. */
export interface TradingSettings {
  exchange: { use_upnl: boolean; order_size_dev_pct: number };
  basic: {
    strategy: string;
    time_frame: string;
    use_long: boolean;
    use_short: boolean;
    leverage: number;
    use_fix: boolean;
    my_fix_balance: number;
    max_balance: number;
    balance_percentage_long: number;
    balance_percentage_short: number;
    risk_long: number;
    risk_short: number;
    lot_long: number;
    lot_short: number;
  };
  options: { take_profit_long: number; take_profit_short: number; stop_loss_long: number; stop_loss_short: number };
  /** The section that `basic.strategy` names. */
  [section: string]: unknown;
}

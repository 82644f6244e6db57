import { type Database, migrate } from "../platform/database.ts";

const appendOnly = (table: string): string => `
  CREATE TRIGGER ${table}_no_update BEFORE UPDATE ON ${table} BEGIN SELECT RAISE(ABORT, 'append-only'); END;
  CREATE TRIGGER ${table}_no_delete BEFORE DELETE ON ${table} BEGIN SELECT RAISE(ABORT, 'append-only'); END;`;

const STEPS = [
  `CREATE TABLE tokens (
     id INTEGER PRIMARY KEY, name TEXT NOT NULL, digest TEXT NOT NULL UNIQUE, scope TEXT NOT NULL, accounts TEXT,
     approval INTEGER NOT NULL, created_ms INTEGER NOT NULL, expires_ms INTEGER, revoked_ms INTEGER
   );
   CREATE TABLE logins (
     digest TEXT PRIMARY KEY, kind TEXT NOT NULL, basis TEXT NOT NULL, expires_ms INTEGER NOT NULL
   );
   CREATE TABLE audit_calls (
     id INTEGER PRIMARY KEY, time_ms INTEGER NOT NULL, token TEXT NOT NULL, token_id INTEGER, operation TEXT NOT NULL,
     arguments TEXT NOT NULL, accounts TEXT NOT NULL, via TEXT NOT NULL
   );
   CREATE TABLE audit_outcomes (id INTEGER PRIMARY KEY REFERENCES audit_calls, status INTEGER NOT NULL, error TEXT);
   ${appendOnly("audit_calls")}
   ${appendOnly("audit_outcomes")}
   CREATE TABLE idempotency (
     caller TEXT NOT NULL, key TEXT NOT NULL, fingerprint TEXT NOT NULL, created_ms INTEGER NOT NULL, reply TEXT,
     PRIMARY KEY (caller, key)
   );
   CREATE INDEX idempotency_by_age ON idempotency (created_ms);
   CREATE TABLE approvals (
     id TEXT PRIMARY KEY, token_id INTEGER NOT NULL REFERENCES tokens, operation TEXT NOT NULL, arguments TEXT NOT NULL,
     masked INTEGER NOT NULL, preview TEXT NOT NULL, basis TEXT NOT NULL, created_ms INTEGER NOT NULL,
     expires_ms INTEGER NOT NULL, state TEXT NOT NULL, reason TEXT, result TEXT
   );
   CREATE INDEX approvals_by_state ON approvals (state);`,
];

export function migrateAccess(database: Database): void {
  migrate(database, "access", STEPS);
}

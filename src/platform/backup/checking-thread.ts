// The entry point of the thread that checks a database's copy.

import { DatabaseSync } from "@photostructure/sqlite";
import { answering } from "../task-thread.ts";

export default answering((path: string): void => {
  // Opened for writing, so that closing it removes its log.
  const database = new DatabaseSync(path);
  try {
    // A prepared statement would keep the file open until it is collected.
    database.exec(`
      CREATE TEMP TABLE verdict (text CONSTRAINT "the database is damaged" CHECK (text = 'ok'));
      INSERT INTO verdict SELECT * FROM pragma_quick_check`);
  } finally {
    database.close();
  }
});

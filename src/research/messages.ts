import { messages, type Text, textOf } from "../platform/messages.ts";

export const researchText = messages({
  research_died: ({ how }: { how: Text }) =>
    `The research process ${textOf(how)}. Trading goes on, and jobs that had been accepted are taken up again`,
  research_download_lost: ({ how }: { how: Text }) =>
    `The research process ${textOf(how)}. Start the download again: the days that it had are kept`,
  research_killed: () => "was killed, as the system does when memory runs out",
  research_signalled: ({ signal }: { signal: string }) => `was ended by the signal ${signal}`,
  research_exited: ({ code }: { code: number }) => `ended with the code ${code}`,
  research_not_started: ({ cause }: { cause: string }) => `could not be started (${cause})`,
  research_damaged: ({ path }: { path: string }) =>
    `${path} is damaged. Move it away, with its -wal and -shm files, and put its newest copy from database-backups in its place. Without one, the tester's queue, its list of runs and the count of looks at the holdout are lost; reports and trials stay`,
  research_stopping: () => "burrow is stopping. Try again once it runs",
  research_other_version: ({ server, installed }: { server: string; installed: string }) =>
    `burrow ${server} is running, but ${installed} has been installed since. Restart burrow to use the tester`,
});

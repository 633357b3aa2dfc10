/** How a session's last turn ended, as an index of version 2 has it. Only this exact expression can use the index. */
export const SESSION_GRADE = `CASE
    WHEN NOT json_valid(record) OR record ->> '$.progress.ended.ending' IS NULL THEN 'unknown'
    WHEN record ->> '$.progress.ended.ending' = 'finished' AND NOT record ->> '$.progress.ended.todosLeft' THEN 'finished'
    WHEN record ->> '$.progress.ended.ending' = 'stopped' OR record ->> '$.progress.seen' = record ->> '$.progress.ended.at' THEN 'seen'
    ELSE 'unseen' END`

/**
 * Entry n brings a file from version n to n + 1. Times are epoch milliseconds, and `t` is the one that a row ages by.
 * `scope` is a session's `n`, or 0. `step` is the length of time that a summary covers.
 */
export const MIGRATIONS = [
  `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE awake (since INTEGER PRIMARY KEY, t INTEGER NOT NULL);

  CREATE TABLE instances (id TEXT PRIMARY KEY, t INTEGER NOT NULL, through INTEGER NOT NULL, gone INTEGER NOT NULL, record TEXT NOT NULL);
  CREATE INDEX instances_by_time ON instances (t);

  CREATE TABLE sessions (
    n INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, t INTEGER NOT NULL, started INTEGER NOT NULL,
    owner TEXT, open_in TEXT, cwd TEXT NOT NULL, title TEXT, record TEXT NOT NULL
  );
  CREATE INDEX sessions_by_time ON sessions (t);
  CREATE INDEX sessions_by_owner ON sessions (owner) WHERE owner IS NOT NULL;
  CREATE INDEX sessions_open ON sessions (open_in) WHERE open_in IS NOT NULL;

  CREATE TABLE calls (
    t INTEGER NOT NULL, id INTEGER NOT NULL, scope INTEGER NOT NULL, tool TEXT NOT NULL, outcome TEXT NOT NULL,
    latency REAL, bytes_in INTEGER NOT NULL, bytes_out INTEGER NOT NULL, inferred INTEGER NOT NULL,
    code TEXT, summary TEXT NOT NULL, error TEXT, PRIMARY KEY (t, id)
  ) WITHOUT ROWID;
  CREATE INDEX calls_by_scope ON calls (scope, t, id);

  CREATE TABLE tallies (scope INTEGER NOT NULL, step INTEGER NOT NULL, t INTEGER NOT NULL, figures TEXT NOT NULL, names TEXT NOT NULL);
  CREATE UNIQUE INDEX tallies_by_scope ON tallies (scope, step, t);
  CREATE INDEX tallies_by_time ON tallies (step, t);

  CREATE TABLE usage (
    scope INTEGER NOT NULL, t INTEGER NOT NULL, model TEXT NOT NULL,
    input REAL NOT NULL, cache_read REAL NOT NULL, cache_write REAL NOT NULL, output REAL NOT NULL, PRIMARY KEY (scope, t, model)
  ) WITHOUT ROWID;
  CREATE TRIGGER usage_goes_with_session AFTER DELETE ON sessions BEGIN DELETE FROM usage WHERE scope = old.n; END;

  CREATE TABLE control (scope INTEGER NOT NULL, step INTEGER NOT NULL, t INTEGER NOT NULL, state TEXT NOT NULL, PRIMARY KEY (scope, step, t)) WITHOUT ROWID;
  CREATE INDEX control_by_time ON control (step, t);

  CREATE TABLE moments (id INTEGER PRIMARY KEY, t INTEGER NOT NULL, scope INTEGER NOT NULL, type TEXT NOT NULL, event TEXT NOT NULL);
  CREATE INDEX moments_by_time ON moments (t);
  CREATE INDEX moments_by_type ON moments (type, t);
  CREATE INDEX moments_by_scope ON moments (scope, type, t);

  CREATE TABLE alerts (n INTEGER PRIMARY KEY, id TEXT NOT NULL, raised INTEGER NOT NULL, t INTEGER NOT NULL, open INTEGER NOT NULL, alert TEXT NOT NULL);
  CREATE UNIQUE INDEX alerts_by_id ON alerts (id, raised);
  CREATE INDEX alerts_by_raised ON alerts (raised);
  CREATE INDEX alerts_by_time ON alerts (t);

  CREATE TABLE checks (n INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, t INTEGER NOT NULL, about TEXT NOT NULL, recent TEXT NOT NULL);
  -- Time comes first in these keys, so that a thousand checks are written to neighbouring pages.
  CREATE TABLE check_runs (t INTEGER NOT NULL, n INTEGER NOT NULL, runs TEXT NOT NULL);
  CREATE INDEX check_runs_by_time ON check_runs (t, n);
  CREATE TABLE check_summaries (step INTEGER NOT NULL, t INTEGER NOT NULL, n INTEGER NOT NULL, summary TEXT NOT NULL, PRIMARY KEY (step, t, n)) WITHOUT ROWID;
  `,
  `
  CREATE TABLE session_work (scope INTEGER PRIMARY KEY, work TEXT NOT NULL);
  CREATE INDEX sessions_over ON sessions (t, started, owner, open_in, (${SESSION_GRADE})) WHERE owner IS NULL AND open_in IS NULL;
  CREATE TRIGGER work_goes_with_session AFTER DELETE ON sessions BEGIN DELETE FROM session_work WHERE scope = old.n; END;

  -- From this version on, check_runs.runs may be deflated. Earlier rows stay as they are.

  CREATE TABLE outages (
    n INTEGER NOT NULL, began INTEGER NOT NULL, t INTEGER NOT NULL, state TEXT NOT NULL, reason TEXT, inherited INTEGER NOT NULL,
    PRIMARY KEY (n, began)
  ) WITHOUT ROWID;
  CREATE INDEX outages_by_time ON outages (t);
  CREATE INDEX outages_open ON outages (n) WHERE state = 'failing';
  -- Earlier outages are read from the results. Those that are still going on are carried over.
  INSERT INTO meta SELECT 'outagesFrom', t FROM checks ORDER BY t DESC LIMIT 1;
  INSERT INTO outages SELECT n, run ->> 0, run ->> 0, 'failing', run ->> 3, 1 FROM (
    SELECT n, iif(json_valid(runs), runs -> '$[#-1]', NULL) AS run
    FROM (SELECT n, '[' || replace(recent, char(10), ',') || ']' AS runs FROM checks)
  ) WHERE run ->> 1 = 'failing';
  `,
]

export const SCHEMA_VERSION = MIGRATIONS.length

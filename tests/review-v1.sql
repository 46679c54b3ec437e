PRAGMA application_id = 1296126547;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE log (
        id INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,
        step TEXT NOT NULL,
        time TEXT NOT NULL,
        annotator TEXT NOT NULL,
        document TEXT NOT NULL,
        file TEXT NOT NULL,
        digest TEXT NOT NULL,
        edit TEXT
    );
INSERT INTO "log" VALUES(1,'edit','f25bda6a9022435fbc2db5e1e6f9fa5d','2026-12-25T17:18:52.177710+00:00','model','text','text.txt','17c53c2542ce10950c2d3558631bf617f180a2415f782a72d186ca05b35e29a7','{"action": "link", "pronoun": {"spans": [[21, 23]], "heads": [[21, 23]], "form": "pronoun", "quotes": ["it"], "before": "the ant sees the bee ", "after": " sees Susan it sees Bob "}, "antecedents": [{"spans": [[13, 20]], "heads": [[17, 20]], "form": "noun phrase", "quotes": ["the bee"], "before": "the ant sees ", "after": " it sees Susan it sees Bob "}], "category": null, "suggested": false, "unsure": false, "note": ""}');
INSERT INTO "log" VALUES(2,'edit','2c8e65712d134a7da8594c0afd6334c3','2026-12-25T17:18:52.184500+00:00','model','text','text.txt','17c53c2542ce10950c2d3558631bf617f180a2415f782a72d186ca05b35e29a7','{"action": "link", "pronoun": {"spans": [[35, 37]], "heads": [[35, 37]], "form": "pronoun", "quotes": ["it"], "before": "the ant sees the bee it sees Susan ", "after": " sees Bob "}, "antecedents": [{"spans": [[0, 7]], "heads": [[4, 7]], "form": "noun phrase", "quotes": ["the ant"], "before": "", "after": " sees the bee it sees Susan it sees Bob "}], "category": null, "suggested": true, "unsure": false, "note": ""}');
INSERT INTO "log" VALUES(3,'undo','2c8e65712d134a7da8594c0afd6334c3','2026-12-25T17:18:52.188674+00:00','model','text','text.txt','17c53c2542ce10950c2d3558631bf617f180a2415f782a72d186ca05b35e29a7',NULL);
INSERT INTO "log" VALUES(4,'edit','b9a5bd0bb96b409e900220c24d73c5ae','2026-12-25T17:18:52.192994+00:00','model','text','text.txt','17c53c2542ce10950c2d3558631bf617f180a2415f782a72d186ca05b35e29a7','{"action": "unlink", "pronoun": {"spans": [[35, 37]], "heads": [[35, 37]], "form": "pronoun", "quotes": ["it"], "before": "the ant sees the bee it sees Susan ", "after": " sees Bob "}, "antecedents": [], "category": "clause anaphoric", "suggested": false, "unsure": false, "note": ""}');
INSERT INTO "log" VALUES(5,'undo','b9a5bd0bb96b409e900220c24d73c5ae','2026-12-25T17:18:52.196703+00:00','model','text','text.txt','17c53c2542ce10950c2d3558631bf617f180a2415f782a72d186ca05b35e29a7',NULL);
INSERT INTO "log" VALUES(6,'redo','b9a5bd0bb96b409e900220c24d73c5ae','2026-12-25T17:18:52.200967+00:00','model','text','text.txt','17c53c2542ce10950c2d3558631bf617f180a2415f782a72d186ca05b35e29a7',NULL);
CREATE TRIGGER no_update BEFORE update ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER no_delete BEFORE delete ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;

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
INSERT INTO "log" VALUES(1,'edit','5d281261543042058ec1db36bb1d5f69','2026-12-25T18:03:19.632607+00:00','model','text','text.txt','594c5265eda1f4295fc275ad520a7d948abe30f722273af4438266dae4965738','{"action": "link", "pronoun": {"spans": [[21, 23]], "heads": [[21, 23]], "form": "pronoun", "quotes": ["it"], "before": "the ant sees the bee ", "after": " sees Susan it sees Bob "}, "antecedents": [{"spans": [[13, 20]], "heads": [[17, 20]], "form": "noun phrase", "quotes": ["the bee"], "before": "the ant sees ", "after": " it sees Susan it sees Bob "}], "category": null, "suggested": false, "unsure": false, "note": ""}');
INSERT INTO "log" VALUES(2,'edit','35289b8aec24432790c4a8b9799a41f0','2026-12-25T18:03:19.638292+00:00','model','text','text.txt','594c5265eda1f4295fc275ad520a7d948abe30f722273af4438266dae4965738','{"action": "link", "pronoun": {"spans": [[35, 37]], "heads": [[35, 37]], "form": "pronoun", "quotes": ["it"], "before": "the ant sees the bee it sees Susan ", "after": " sees Bob "}, "antecedents": [{"spans": [[0, 7]], "heads": [[4, 7]], "form": "noun phrase", "quotes": ["the ant"], "before": "", "after": " sees the bee it sees Susan it sees Bob "}], "category": null, "suggested": true, "unsure": false, "note": ""}');
INSERT INTO "log" VALUES(3,'undo','35289b8aec24432790c4a8b9799a41f0','2026-12-25T18:03:19.640825+00:00','model','text','text.txt','594c5265eda1f4295fc275ad520a7d948abe30f722273af4438266dae4965738',NULL);
INSERT INTO "log" VALUES(4,'edit','237e0136246142dcbd41cb5819925d6c','2026-12-25T18:03:19.643171+00:00','model','text','text.txt','594c5265eda1f4295fc275ad520a7d948abe30f722273af4438266dae4965738','{"action": "unlink", "pronoun": {"spans": [[35, 37]], "heads": [[35, 37]], "form": "pronoun", "quotes": ["it"], "before": "the ant sees the bee it sees Susan ", "after": " sees Bob "}, "antecedents": [], "category": "clause anaphoric", "suggested": false, "unsure": false, "note": ""}');
INSERT INTO "log" VALUES(5,'undo','237e0136246142dcbd41cb5819925d6c','2026-12-25T18:03:19.645180+00:00','model','text','text.txt','594c5265eda1f4295fc275ad520a7d948abe30f722273af4438266dae4965738',NULL);
INSERT INTO "log" VALUES(6,'redo','237e0136246142dcbd41cb5819925d6c','2026-12-25T18:03:19.647219+00:00','model','text','text.txt','594c5265eda1f4295fc275ad520a7d948abe30f722273af4438266dae4965738',NULL);
CREATE TRIGGER no_update BEFORE update ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER no_delete BEFORE delete ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;

// What did the gates find about these candidates?
UNWIND $uids AS uid
MATCH (:Graphsvc {uid: uid})<-[:ABOUT]-(f)
RETURN DISTINCT f.label AS label, f.gate AS gate, f.passed AS passed, f.reason AS reason, f.detail AS detail

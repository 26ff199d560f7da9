/**
 * DocumentDB shares its API, its names and its ARNs with RDS and Neptune, so a reply may hold theirs too. Discovery asks
 * with `aws rds`: an older `aws docdb` drops members of the same reply that the controller compares.
 */
export const OF_DOCUMENTDB = "[?Engine=='docdb']";

"""Find cognates, align them and export them for phylogenetic tools."""

Package { #name : #BaselineOfCovlens }

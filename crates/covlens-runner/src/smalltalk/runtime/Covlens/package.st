Package { #name : #Covlens }

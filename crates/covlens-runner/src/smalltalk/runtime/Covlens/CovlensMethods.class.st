"
I know the methods that have a probe. `covlens instrument` fills me in.
"
Class {
	#name : #CovlensMethods,
	#superclass : #Object,
	#category : #Covlens
}

{ #category : #accessing }
CovlensMethods class >> count [
	^ COVLENS_COUNT
]

{ #category : #accessing }
CovlensMethods class >> json [
	"The members of a spectrum that describe them. One string, since a method can have only so many literals."

	^ 'COVLENS_JSON'
]

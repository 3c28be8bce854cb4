"
I note which methods run. Each method of the mirror starts by sending me #reach:.

	Covlens spectrumOfPackages: #('Shop-Tests')

runs the tests of these packages, and answers the JSON that `covlens import` reads.
"
Class {
	#name : #Covlens,
	#superclass : #Object,
	#classInstVars : [
		'flags',
		'outside'
	],
	#category : #Covlens
}

{ #category : #private }
Covlens class >> drainHits [
	"Answer the spectrum's index of each method that ran since I was last asked."

	| taken indexes |
	taken := self flags.
	flags := nil.
	indexes := OrderedCollection new.
	1 to: taken size do: [ :number |
		(taken at: number) == true ifTrue: [ indexes add: number - 1 ] ].
	^ indexes
]

{ #category : #private }
Covlens class >> flags [
	"An array, since processes can store into one at the same time."

	^ flags ifNil: [ flags := Array new: CovlensMethods count ]
]

{ #category : #recording }
Covlens class >> hitsDuring: aBlock [
	self hitsOutsideTests.
	aBlock value.
	^ self drainHits
]

{ #category : #recording }
Covlens class >> hitsOutsideTests [
	"They add up for as long as the image lives, as does the state that they left."

	outside ifNil: [ outside := Set new ].
	self drainHits do: [ :index | outside add: index ].
	^ outside
]

{ #category : #recording }
Covlens class >> reach: aNumber [
	self flags at: aNumber put: true
]

{ #category : #running }
Covlens class >> spectrumOfPackages: packageNames [
	^ CovlensRun new spectrumOfPackages: packageNames
]
